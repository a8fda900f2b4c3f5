import java.util.function.*;

class Main {
    public static void main(String[] arguments) throws Exception {
        run();
    }

    static void out(Object... values) {
        for (Object value : values) System.out.println(value);
    }
}

enum Size {
    SMALL(1),
    LARGE(9);

    final int weight;

    Size(int weight) {
        this.weight = weight;
    }
}

record Range(int low, int high) {
    Range {
        if (high < low) high = low;
    }
}

static String name(Size size) {
    return switch (size) {
        case SMALL -> "small";
        case LARGE -> {
            for (int i = 0; ; i++) {
                if (i == size.weight) yield "large" + i;
            }
        }
    };
}

static void show(Object value) {
    if (!(value instanceof Range range)) {
        out("other");
        return;
    }
    out(range.high());
}

static void run() {
    out(name(Size.SMALL), name(Size.LARGE)); // trace: small large9
    show(new Range(5, 2)); // trace: 5
    show("text"); // trace: other
    out(7 / 2, 7 / 2.0); // trace: 3 3.5
}

static class Account {
    static int opened;
    String log = "field";

    static {
        opened = 100;
    }

    {
        log += ",block";
    }

    Account() {
        log += ",constructor";
        opened++;
    }

    class Statement {
        String log = "inner";

        void print() {
            out(log, Account.this.log, owner());
        }
    }

    String owner() {
        return "ann";
    }

    Statement statement() {
        return new Statement();
    }
}

interface Pair {
    int first();

    int second();
}

static void run() {
    new Account().statement().print(); // trace: inner field,block,constructor ann
    out(Account.opened); // trace: 101
    int base = 4;
    Pair pair = new Pair() {
        int step = 2;

        public int first() {
            return base;
        }

        public int second() {
            return first() + step;
        }
    };
    out(pair.second()); // trace: 6
    class Local {
        int doubled() {
            return base * 2;
        }
    }
    out(new Local().doubled()); // trace: 8
}

struct Failure {
    Failure(std::string given) { this->reason = given; }
    std::string reason;
};

struct Other {};

void fail() { throw Failure("boom"); }

void run() {
    try {
        out("before");
        fail();
        out("skipped");
    } catch (const Other &) {
        out("wrong");
    } catch (const Failure &failure) {
        out("caught");
        out(failure.reason);
    } catch (...) {
        out("wrong");
    }
    out("after");
}

namespace shapes {
struct Point {
    int x = 3;
    int y = 4;
};
}
using namespace shapes;

void move(Point &point) { point.x = 9; }

void run() {
    int x = 1;
    int &same = x;
    same = 2;
    if (int x = 5; x > 1 and not(x > 6))
        out(x); // trace: 5
    out(x);     // trace: 2
    Point point;
    move(point);
    auto [across, down] = point;
    out(across + down);         // trace: 13
    out(static_cast<int>(2.5)); // trace: 2
    std::map<std::string, int> sizes{{"a", 1}};
    for (const auto &entry : sizes)
        out(entry.first); // trace: a
    while (int left = x--)
        out(left); // trace: 2 1
}

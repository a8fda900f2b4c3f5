class Box {
  public:
    void put(std::string given) { value = given; }
    std::string get() const { return value; }

  private:
    std::string value;
};

void run() {
    Box a, b;
    a.put(source());
    b.put("fixed");
    sink(a.get()); // flow
    sink(b.get()); // safe
}

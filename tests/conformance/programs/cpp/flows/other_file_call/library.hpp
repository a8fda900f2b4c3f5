namespace library {
class Store {
  public:
    void keep(std::string value);
    void use(std::string other);

  private:
    std::string kept_;
};

std::string fetch();
std::string fixed(std::string value);
}

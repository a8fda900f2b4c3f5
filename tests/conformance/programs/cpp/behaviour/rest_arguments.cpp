template <class... Numbers> int total(Numbers... numbers) { return (0 + ... + numbers); }

template <class... Numbers> int pass_on(Numbers... numbers) { return total(numbers...); }

void run() {
    out(total());
    out(total(1, 2, 3));
    out(pass_on(4, 5));
}

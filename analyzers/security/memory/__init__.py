"""The checks for C and C++: freed and null pointers, lengths and indexes."""

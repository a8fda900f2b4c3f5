void use(char *first, char *second);
char *fetch(void);
char *fixed(char *value);

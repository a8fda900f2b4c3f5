void run() {
    int i = 0;
again:
    out(i);
    if (++i < 3)
        goto again;
    goto end;
    out("skipped");
end:
    out("end");
}

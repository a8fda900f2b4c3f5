static void run()
{
    @out(@"a""b", "\x041\\", 0xFFu, 008, 0b1_01);
}

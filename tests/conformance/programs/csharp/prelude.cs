using System;
using System.Collections;
using System.Collections.Generic;

partial class Program
{
    static void Main() => run();

    static void @out(params object[] values) => Console.WriteLine(string.Join("\n", values));
}

tool: mcs
program:
  Program.cs: |
    using System;
    class Program {
      static void Main() { Console.WriteLine(Sums.Twice(Console.ReadLine())); }
    }
  Sums.cs: |
    using System.Numerics;
    class Sums { public static BigInteger Twice(string n) => 2 * BigInteger.Parse(n); }
rejected: |
  class A {
    static void Main() { lost = 1; } }
complaint: lost

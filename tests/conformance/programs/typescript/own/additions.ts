enum Level {
  Low,
  High = 5,
  Higher,
  Both = Low | High,
}

namespace Sizes {
  export const small = 2;
  export function double(n: number): number {
    return n * 2;
  }
}

interface Sized {
  size: number;
}
type Maybe<T> = T | null;
declare const absent: number;

class Shelf implements Sized {
  private readonly extra: number = 1;

  constructor(readonly size: number, private label = "shelf") {}

  describe(this: Shelf): string;
  describe(this: Shelf, suffix = "!"): string {
    return `${this.label}${this.size + this.extra}${suffix}`;
  }
}

function run() {
  out(Level.Low, Level.Higher, Level.Both); // trace: 0 6 5
  out(Sizes.double(Sizes.small)); // trace: 4
  const shelf: Maybe<Sized> = new Shelf(3) satisfies Sized;
  out((shelf as Shelf).describe(), (<Sized>shelf!).size); // trace: shelf4! 3
  (shelf.size as any) = "7" as unknown as number;
  out(shelf.size + "1"); // trace: 71
}

export function use(first: string, second: string) {
  sink(first); // safe
  sink(second); // flow
}

export function read() {
  return source();
}

export const fixed = (value: string) => "fixed";

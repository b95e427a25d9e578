// Running text with marks and atoms, and its form as strings, which cross into the module cheaply.

/** Atoms and marks are each numbered from 0, in the order of the source. */
export type Piece = string | { kind: "atom" | "open" | "close"; number: number };
export type Segment = Piece[];

const KINDS = { a: "atom", o: "open", c: "close" } as const;

export function flatten(segments: Segment[]): string[] {
  const spell = (piece: Piece) => (typeof piece === "string" ? `t${piece}` : piece.kind[0] + piece.number);
  return segments.flatMap((segment) => [...segment.map(spell), "e"]);
}

export function unflatten(strings: string[]): Segment[] {
  const segments: Segment[] = [[]];
  for (const string of strings) {
    const [letter, rest] = [string[0] as "t" | "e" | keyof typeof KINDS, string.slice(1)];
    if (letter === "e") segments.push([]);
    else segments.at(-1)!.push(letter === "t" ? rest : { kind: KINDS[letter], number: Number(rest) });
  }
  return segments.slice(0, -1);
}

export const textOf = (segment: Segment): string => segment.filter((piece) => typeof piece === "string").join("");

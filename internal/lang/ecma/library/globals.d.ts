// What it takes to follow a project's own types through the built-in containers and callbacks.
// A member that is missing here is an outside call with an unknown result.

interface Iterable<T> {}
interface AsyncIterable<T> extends Iterable<T> {}
interface Iterator<T> extends Iterable<T> {
  next(value?): { value: T; done: boolean };
  map<U>(f: (value: T, index: number) => U): Iterator<U>;
  filter(f: (value: T, index: number) => unknown): Iterator<T>;
  forEach(f: (value: T, index: number) => void): void;
  toArray(): T[];
}
interface IterableIterator<T> extends Iterator<T> {}
interface Generator<T> extends Iterator<T> {}
interface AsyncIterableIterator<T> extends Iterable<T> {}
interface AsyncGenerator<T> extends Iterable<T> {}
interface ArrayLike<T> extends Iterable<T> { [index: number]: T }
interface Record<K, V> { [key: string]: V }

// Computed types, which stay as they are until their arguments are known.
interface Awaited<T> {}
interface ReturnType<F> {}
interface InstanceType<C> {}
interface Parameters<F> {}
interface PropertyType<T, K> {}

declare class Array<T> implements Iterable<T> {
  static isArray(value): value is any[];
  static from<T>(items: Iterable<T>): T[];
  static from<T, U>(items: Iterable<T>, f: (value: T, index: number) => U): U[];
  static of<T>(...items: T[]): T[];
  length: number;
  at(index: number): T;
  pop(): T;
  shift(): T;
  push(...items: T[]): number;
  unshift(...items: T[]): number;
  concat(...items): T[];
  slice(from?, to?): T[];
  splice(from, count?, ...items: T[]): T[];
  reverse(): T[];
  toReversed(): T[];
  sort(order?: (a: T, b: T) => number): T[];
  toSorted(order?: (a: T, b: T) => number): T[];
  join(separator?): string;
  indexOf(item, from?): number;
  includes(item, from?): boolean;
  forEach(f: (value: T, index: number, all: T[]) => void, self?): void;
  map<U>(f: (value: T, index: number, all: T[]) => U, self?): U[];
  flatMap<U>(f: (value: T, index: number, all: T[]) => U | U[], self?): U[];
  filter<S>(f: (value: T, index: number, all: T[]) => value is S, self?): S[];
  filter(f: (value: T, index: number, all: T[]) => unknown, self?): T[];
  find<S>(f: (value: T, index: number, all: T[]) => value is S, self?): S;
  find(f: (value: T, index: number, all: T[]) => unknown, self?): T;
  findLast<S>(f: (value: T, index: number, all: T[]) => value is S, self?): S;
  findLast(f: (value: T, index: number, all: T[]) => unknown, self?): T;
  findIndex(f: (value: T, index: number, all: T[]) => unknown, self?): number;
  findLastIndex(f: (value: T, index: number, all: T[]) => unknown, self?): number;
  some(f: (value: T, index: number, all: T[]) => unknown, self?): boolean;
  every(f: (value: T, index: number, all: T[]) => unknown, self?): boolean;
  reduce(f: (sum: T, value: T, index: number, all: T[]) => T): T;
  reduce<U>(f: (sum: U, value: T, index: number, all: T[]) => unknown, first: U): U;
  reduceRight(f: (sum: T, value: T, index: number, all: T[]) => T): T;
  reduceRight<U>(f: (sum: U, value: T, index: number, all: T[]) => unknown, first: U): U;
  values(): Iterator<T>;
  entries(): Iterator<[number, T]>;
}

interface ReadonlyMap<K, V> extends Map<K, V> {}
declare class Map<K, V> implements Iterable<[K, V]> {
  constructor(entries?: Iterable<[K, V]>);
  get(key: K): V;
  set(key: K, value: V): this;
  has(key: K): boolean;
  forEach(f: (value: V, key: K) => void, self?): void;
  keys(): Iterator<K>;
  values(): Iterator<V>;
  entries(): Iterator<[K, V]>;
}
declare class WeakMap<K, V> {
  get(key: K): V;
  set(key: K, value: V): this;
}
interface ReadonlySet<T> extends Set<T> {}
declare class Set<T> implements Iterable<T> {
  constructor(items?: Iterable<T>);
  add(item: T): this;
  has(item: T): boolean;
  forEach(f: (value: T, same: T) => void, self?): void;
  keys(): Iterator<T>;
  values(): Iterator<T>;
}
declare class WeakRef<T> {
  constructor(target: T);
  deref(): T;
}

interface PromiseLike<T> {
  then<U>(done?: (value: T) => U): Promise<Awaited<U>>;
  then<U>(done: (value: T) => U, failed: (reason) => U): Promise<Awaited<U>>;
}
declare class Promise<T> implements PromiseLike<T> {
  static resolve<T>(value?: T): Promise<Awaited<T>>;
  static reject(reason?): Promise<never>;
  static all<T>(values: Iterable<T>): Promise<Awaited<T>[]>;
  static race<T>(values: Iterable<T>): Promise<Awaited<T>>;
  static any<T>(values: Iterable<T>): Promise<Awaited<T>>;
  constructor(run: (resolve: (value?) => void, reject: (reason?) => void) => void);
  then<U>(done?: (value: T) => U): Promise<Awaited<U>>;
  then<U>(done: (value: T) => U, failed: (reason) => U): Promise<Awaited<U>>;
  catch<U>(failed?: (reason) => U): Promise<T | Awaited<U>>;
  finally(f?: () => void): Promise<T>;
}

declare class Object {
  static keys(o): string[];
  static values<V>(o: Record<string, V>): V[];
  static entries<V>(o: Record<string, V>): [string, V][];
  static freeze<T>(o: T): T;
  static seal<T>(o: T): T;
  static assign<T, U>(target: T, source: U): U & T;
  static assign(target, ...sources): any;
}

declare class String {
  length: number;
  at(index): string;
  charAt(index): string;
  concat(...parts): string;
  padEnd(length, fill?): string;
  padStart(length, fill?): string;
  repeat(count): string;
  replace(pattern, by: (match: string, group: string) => string): string;
  replaceAll(pattern, by: (match: string, group: string) => string): string;
  slice(from?, to?): string;
  split(separator, limit?): string[];
  substr(from, length?): string;
  substring(from, to?): string;
  toLowerCase(): string;
  toUpperCase(): string;
  toString(): string;
  trim(): string;
  trimEnd(): string;
  trimStart(): string;
}

declare namespace JSON {
  function stringify(value, replacer?, indent?): string;
}

// The macros of a .vue file.
declare function defineProps<T>(options?): T;
declare function withDefaults<T>(props: T, defaults): T;

// The functions of React that hand back what they are given.

declare module "react" {
  function useCallback<F>(f: F, dependencies?): F;
  function useMemo<T>(make: () => T, dependencies?): T;
  function useRef<T>(first?: T): RefObject<T>;
  function useState<T>(first?: T | (() => T)): [T, (next: (previous: T) => T) => void];
  function createContext<T>(fallback?: T): Context<T>;
  function useContext<T>(context: Context<T>): T;
  interface Context<T> {}
  interface RefObject<T> { current: T }
  interface MutableRefObject<T> extends RefObject<T> {}
  interface FC<P> { (props: P): any }
  interface FunctionComponent<P> extends FC<P> {}
}

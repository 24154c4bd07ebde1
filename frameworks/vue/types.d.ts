// The functions of Vue that hand back what they are given.

declare module "vue" {
  function ref<T>(first?: T): Ref<T>;
  function shallowRef<T>(first?: T): Ref<T>;
  function computed<T>(get: () => T): Ref<T>;
  function reactive<T>(target: T): T;
  function markRaw<T>(target: T): T;
  function toRaw<T>(target: T): T;
  interface Ref<T> { value: T }
  interface ShallowRef<T> extends Ref<T> {}
  interface ComputedRef<T> extends Ref<T> {}
}

# What each language and its standard library call without a call in the source.
name: python
language: python
types:
  plain:
    is: base
    declared: >-
      object builtins.object abc.ABC typing.Generic* typing.Protocol* typing.NamedTuple typing.TypedDict typing_extensions.*
      Exception BaseException *Error *Warning builtins.Exception str int float tuple builtins.str builtins.int
  enum: {is: base, declared: enum.*, with: {runs: _missing_ _generate_next_value_}}
  thread: {is: base, declared: threading.Thread multiprocessing.Process, with: {runs: run}}
  encoder: {is: base, declared: json.JSONEncoder, with: {runs: default encode iterencode}}
  logging: {is: base, declared: logging.Handler logging.Filter logging.Formatter, with: {runs: emit filter format* flush close handle*}}
  markup: {is: base, declared: html.parser.HTMLParser, with: {runs: handle_* unknown_decl reset close}}
  case: {is: base, declared: unittest.TestCase unittest.IsolatedAsyncioTestCase, with: {as: test, runs: test* setUp* tearDown* async*}}
entered:
  inert: >-
    staticmethod classmethod property setter getter deleter abstractmethod cached_property classproperty lru_cache cache wraps
    contextmanager asynccontextmanager dataclass total_ordering overload final override deprecated unique runtime_checkable atomic
  manifests: pyproject.toml setup.py setup.cfg
  conventions:
    - as: protocol
      methods: true
      names: __*__
      reason: Python calls a special method by itself
    - {as: protocol, names: __getattr__ __dir__, reason: Python calls a special method by itself}
---
name: php
language: php
types:
  plain: {is: base, declared: Exception RuntimeException LogicException InvalidArgumentException ErrorException Error Throwable stdClass}
  protocol:
    is: base
    declared: Countable IteratorAggregate Iterator ArrayAccess JsonSerializable Stringable Serializable
    with: {runs: count getIterator current key next rewind valid offset* jsonSerialize serialize unserialize}
entered:
  inert: Override Deprecated ReturnTypeWillChange AllowDynamicProperties SensitiveParameter Pure
  manifests: composer.json
  conventions:
    - as: protocol
      methods: true
      names: __destruct __call __callStatic __get __set __isset __unset __sleep __wakeup __serialize __unserialize __toString __invoke __set_state __clone __debugInfo
      reason: PHP calls a magic method by itself
---
name: javascript
language: typescript
types:
  plain: {is: base, declared: Error TypeError RangeError}
entered:
  manifests: package.json
  conventions:
    - {as: protocol, methods: true, names: "toString toJSON valueOf then [Symbol.* Symbol.*", reason: JavaScript calls a method of this name by itself}
    - {as: configuration, files: "*.config.js *.config.ts *.config.mjs *.config.cjs *.config.mts */.*rc.js", reason: a tool loads this file by its name}
    - {as: declaration, files: "*.d.ts", names: "*", maybe: true, reason: "this declares code that lies elsewhere, or adds to a library's types"}
    - {as: story, files: "*.stories.*", reason: Storybook loads this file by its name}
    - {as: migration, files: "*/migrations/* */seeders/* */seeds/*", names: up down seed, reason: a migration tool runs this by its name}
---
name: java
language: java
types:
  plain: {is: base, declared: java.io.Serializable java.lang.Cloneable java.lang.Object java.lang.Record java.lang.Enum}
  error: {is: base, declared: java.lang.*Exception java.lang.Error java.lang.Throwable java.io.IOException, with: {runs: getMessage getLocalizedMessage getCause fillInStackTrace}}
  task: {is: base, declared: java.lang.Runnable java.lang.Thread java.util.TimerTask java.util.concurrent.Callable, with: {runs: run call}}
  protocol:
    is: base
    declared: java.lang.Comparable java.util.Comparator java.lang.Iterable java.util.Iterator java.lang.AutoCloseable java.io.Closeable
    with: {runs: compareTo compare iterator forEach spliterator hasNext next remove close}
  function: {is: base, declared: java.util.function.*, with: {runs: apply* accept test get getAs*}}
entered:
  inert: >-
    Override Deprecated SuppressWarnings SafeVarargs FunctionalInterface Nullable NonNull Nonnull NotNull VisibleForTesting Target Retention Documented Inherited
    Data Getter Setter ToString EqualsAndHashCode *ArgsConstructor Builder SuperBuilder Accessors Slf4j Log4j2 SneakyThrows UtilityClass
  manifests: pom.xml build.gradle build.gradle.kts
  conventions:
    - as: protocol
      methods: true
      names: toString equals hashCode finalize clone readObject writeObject readResolve writeReplace
      reason: Java's standard library calls a method of this name
    - {as: accessor, methods: true, names: get* set* is*, maybe: true, reason: "serializers, mappers and templates call a bean's accessors by reflection"}
---
name: go
language: go
entered:
  manifests: go.mod
  conventions:
    - as: protocol
      methods: true
      names: >-
        Error Unwrap String GoString ServeHTTP RoundTrip MarshalJSON UnmarshalJSON MarshalText UnmarshalText MarshalXML UnmarshalXML
        MarshalBinary UnmarshalBinary MarshalYAML UnmarshalYAML GobEncode GobDecode LogValue
      reason: Go's libraries look for a method of this name
    - {as: method, methods: true, maybe: true, reason: "an exported method may satisfy an interface outside the corpus, or be called by reflection"}
    - {as: test, files: "*_test.go", names: Test* Benchmark* Example* Fuzz*, reason: go test runs this by its name}

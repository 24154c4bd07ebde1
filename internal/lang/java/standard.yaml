# The standard library: what its functions compute, and their effects.
name: java
language: java
values:
  prefixes: java.lang. java.util.
  functions:
    - {call: String.format, is: format}
    - {call: String.valueOf, is: text}
    - {call: String.join, is: join_with}
    - {call: Integer.toString, is: text, args: 1}
    - {call: StringBuilder StringBuffer, is: builder}
    - {call: ArrayList LinkedList, is: copy}
    - {call: HashMap LinkedHashMap, is: map_copy}
    - {call: List.of Set.of Arrays.asList, is: list}
    - {call: Map.of, is: map_of}
    - {call: System.getenv System.getProperty, is: setting}
    - {call: System.exit, is: exit}
    - {call: Objects.requireNonNull, is: same}
  texts:
    - {call: formatted, is: format}
    - {call: concat, is: concat}
    - {call: toLowerCase, is: lower}
    - {call: toUpperCase, is: upper}
    - {call: trim strip, is: trim}
    - {call: stripIndent toString, is: same}
    - {call: replace, is: replace}
    - {call: repeat, is: repeat}
    - {call: substring, is: slice}
    - {call: length, is: length}
    - {call: contains, is: has}
    - {call: equals, is: equals}
    - {call: startsWith, is: starts_with, args: 2}
    - {call: endsWith, is: ends_with}
  collections:
    - {call: add, is: add}
    - {call: addAll putAll, is: update}
    - {call: put, is: set}
    - {call: get getOrDefault, is: get}
    - {call: size, is: length}
    - {call: contains containsKey, is: has}
    - {call: keySet, is: keys}
    - {call: values, is: values}
    - {call: forEach, is: for_each}
    - {call: stream toList, is: same}
    - {call: map, is: map}
    - {call: filter, is: filter}
  builders:
    - {call: append, is: write}
    - {call: toString, is: built}
    - {call: length, is: nothing}

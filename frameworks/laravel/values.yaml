# What Laravel's helpers compute. A collection is taken for the array that it wraps.
name: laravel
language: php
values:
  functions:
    - {call: base_path, is: path_in_root}
    - {call: app_path, is: path_in_root, of: [=app, 0..]}
    - {call: config_path, is: path_in_root, of: [=config, 0..]}
    - {call: database_path, is: path_in_root, of: [=database, 0..]}
    - {call: env config, is: option}
    - {call: collect, is: same, args: 1}
  collections:
    - {call: each, is: for_each}
    - {call: map, is: map}
    - {call: filter, is: filter}
    - {call: implode join, is: join, args: 2}
    - {call: all toArray, is: same}
    - {call: keys, is: keys}
    - {call: values, is: values}
    - {call: merge, is: merge}

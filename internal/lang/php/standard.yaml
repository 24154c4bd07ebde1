# The standard library: what its functions compute, and their effects.
name: php
language: php
values:
  constants: {PHP_EOL: "\n", DIRECTORY_SEPARATOR: /}
  functions:
    - {call: sprintf, is: format}
    - {call: vsprintf, is: format_list}
    - {call: implode join, is: join}
    - {call: strval, is: text}
    - {call: explode, is: split, args: 2, of: [1, 0]}
    - {call: str_replace, is: replace, of: [2, 0, 1]}
    - {call: str_repeat, is: repeat}
    - {call: trim, is: trim}
    - {call: ltrim, is: trim_start}
    - {call: rtrim, is: trim_end}
    - {call: substr array_slice, is: slice_length}
    - {call: strlen count, is: length}
    - {call: strtolower mb_strtolower, is: lower}
    - {call: strtoupper mb_strtoupper, is: upper}
    - {call: ucfirst, is: capitalise}
    - {call: str_starts_with, is: starts_with}
    - {call: str_ends_with, is: ends_with}
    - {call: str_contains, is: has}
    - {call: dirname, is: path_dir}
    - {call: basename, is: path_base, args: 1}
    - {call: realpath, is: path_clean}
    - {call: file_exists is_file, is: file_exists}
    - {call: getenv, is: setting}
    - {call: in_array, is: has_value, of: [1, 0]}
    - {call: array_key_exists, is: has_key, of: [1, 0]}
    - {call: array_merge, is: merge}
    - {call: array_keys, is: keys, args: 1}
    - {call: array_values, is: values}
    - {call: array_reverse, is: reversed, args: 1}
    - {call: array_map, is: map, args: 2, of: [1, 0]}
    - {call: array_filter, is: filter}
    - {call: array_push, is: push_to_variable}
    - {call: is_array, is: is_collection}
    - {call: is_string, is: is_text}
    - {call: is_null, is: is_null}
    - {call: compact, is: same}
    - {call: call_user_func, is: invoke}
    - {call: define, is: define}
    - {call: var_dump error_log, is: nothing}

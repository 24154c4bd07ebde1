# The standard library: what its functions compute, and their effects.
name: go
language: go
values:
  constants:
    net/http.MethodGet: GET
    net/http.MethodHead: HEAD
    net/http.MethodPost: POST
    net/http.MethodPut: PUT
    net/http.MethodPatch: PATCH
    net/http.MethodDelete: DELETE
    net/http.MethodConnect: CONNECT
    net/http.MethodOptions: OPTIONS
    net/http.MethodTrace: TRACE
  functions:
    - {call: append, is: appended}
    - {call: len, is: length}
    - {call: make, is: make}
    - {call: new, is: new}
    - {call: string net/http.HandlerFunc net/http.Handler, is: same}
    - {call: panic os.Exit log.Fatal log.Fatalf log.Fatalln log.Panic log.Panicf, is: exit}
    - {call: fmt.Println fmt.Printf fmt.Errorf log.Println log.Printf, is: nothing}
    - {call: fmt.Sprintf, is: format}
    - {call: fmt.Fprintf, is: write_format}
    - {call: fmt.Fprint io.WriteString, is: write}
    - {call: fmt.Sprint strconv.Itoa, is: text, args: 1}
    - {call: strconv.Quote, is: quote}
    - {call: strings.Join, is: join}
    - {call: strings.Split, is: split}
    - {call: strings.Repeat, is: repeat}
    - {call: strings.Replace strings.ReplaceAll, is: replace}
    - {call: strings.ToLower, is: lower}
    - {call: strings.ToUpper, is: upper}
    - {call: strings.TrimSpace strings.Trim, is: trim}
    - {call: strings.TrimLeft, is: trim_start}
    - {call: strings.TrimRight, is: trim_end}
    - {call: strings.TrimPrefix, is: trim_prefix}
    - {call: strings.TrimSuffix, is: trim_suffix}
    - {call: strings.HasPrefix, is: starts_with}
    - {call: strings.HasSuffix, is: ends_with}
    - {call: strings.Contains slices.Contains, is: has}
    - {call: strings.Builder bytes.Buffer bytes.NewBufferString, is: builder}
    - {call: path.Join path/filepath.Join, is: path_join}
    - {call: path.Clean, is: path_clean}
    - {call: path.Dir path/filepath.Dir, is: path_dir}
    - {call: path.Base path/filepath.Base, is: path_base}
    - {call: slices.Concat, is: merge}
    - {call: slices.Clone, is: copy}
    - {call: maps.Copy, is: update}
    - {call: os.Getenv os.LookupEnv, is: setting}
  builders:
    - {call: WriteString, is: write}
    - {call: WriteByte WriteRune, is: write_character}
    - {call: String, is: built}
    - {call: Grow Len, is: nothing}
    - {call: Reset, is: reset}

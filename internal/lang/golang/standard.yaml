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
effects:
  - row: none
    call: >-
      context.With*()#1 os.IsTimeout net/http.MaxBytesReader net/http.Proxy* closure append cap clear close complex copy delete
      imag len make max min new panic real recover error.Error *.Error *.String fmt.Sprint* fmt.Errorf fmt.Append* fmt.Sscan*
      os.IsExist os.IsNotExist os.IsPermission net/http.Header.* net/http.*.Header.* net/http.*.Header().*
      net/http.ResponseWriter.Header net/http.Request.Context* net/http.Request.URL.* net/http.Request.Cookie*
      net/http.Request.PathValue net/http.Request.WithContext net/http.Request.UserAgent net/http.Request.Referer
      net/http.Request.BasicAuth net/http.Request.SetBasicAuth net/http.StatusText net/http.NewRequest* net/http.HandlerFunc
      net/http.NewServeMux* net/http.SetCookie net/http.StripPrefix net/http.DetectContentType net/http.*.Body.Close net.Parse*
      net.IP* net.SplitHostPort net.JoinHostPort database/sql.*.Close database/sql.*.Scan database/sql.*.Next database/sql.*.Err
      database/sql.*.RowsAffected database/sql.*.LastInsertId database/sql.*.Begin database/sql.*.BeginTx database/sql.*.Commit
      database/sql.*.Rollback database/sql.Null* database/sql.Open os.*.Close os.*.Name os.*.IsDir os.*.Size os.*.Mode os.*.ModTime
  - row: sql
    call: database/sql.*
  - row: time
    call: >-
      time.Now time.Since time.Until time.Sleep time.After time.AfterFunc time.Tick time.NewTimer time.NewTicker
      context.WithTimeout context.WithDeadline
  - row: rand
    call: math/rand* crypto/rand.* crypto/*.GenerateKey
  - row: env
    call: >-
      os.Getenv os.LookupEnv os.Environ os.ExpandEnv os.Setenv os.Unsetenv os.Clearenv os.Getwd os.Chdir os.Hostname os.User*
      os.TempDir os.Getpid os.Getuid os.Executable os/user.* flag.* path/filepath.Abs
  - row: proc
    call: >-
      os/exec.* os.Exit os.StartProcess os.FindProcess* os.Process.* os/signal.* syscall.Exec syscall.Kill log.Fatal*
  - row: fs:r
    call: >-
      os.Open os.ReadFile os.ReadDir os.Stat os.Lstat os.Readlink os.DirFS os.*.Read* os.*.Stat io/ioutil.ReadFile
      io/ioutil.ReadDir path/filepath.Walk* path/filepath.Glob path/filepath.EvalSymlinks time.LoadLocation *template.ParseFiles
      *template.ParseGlob crypto/tls.LoadX509KeyPair
  - row: fs:w
    call: >-
      os.Create* os.WriteFile os.Mkdir* os.Remove* os.Rename os.Chmod os.Chown os.Chtimes os.Link os.Symlink os.Truncate
      os.*.Write* os.*.Sync io/ioutil.WriteFile io/ioutil.Temp*
  - row: fs:r,fs:w?
    call: os.OpenFile
  - row: fs:r,net:w
    call: net/http.ServeFile
  - row: net:r
    call: >-
      net/http.Get net/http.Head net/http.*Client.Get net/http.*Client.Head net.Lookup* net.Resolve* net/http.*.Body.Read
      net/http.Request.FormValue net/http.Request.PostFormValue net/http.Request.ParseForm net/http.Request.ParseMultipartForm
      net/http.Request.FormFile
  - row: net:w
    call: >-
      net/http.Post* net/http.*Client.Post* net/smtp.* net/http.ResponseWriter.Write* net/http.Error net/http.Redirect
      net/http.NotFound net/http.ServeContent
  - row: net:r,net:w?
    call: >-
      net/http.*Client.Do net/http.*.RoundTrip net.Dial* net.Listen* net.Conn.* crypto/tls.Dial* net/http.ListenAndServe*
      net/http.Server.*
  # Printing and logging lie outside the row. So does io: the effect is counted where the file or connection is opened.
  - row: none
    call: >-
      print println fmt.* log.* log/slog.* archive/* bufio.* bytes.* cmp.* compress/* container/* context.* crypto/* encoding/*
      errors.* hash* html* image* io.* io/ioutil.* iter.* maps.* math* mime* net/mail.* net/netip.* net/textproto.* net/url.*
      path.* path/filepath.* regexp.* slices.* sort.* strconv.* strings.* sync* text/* time.* unicode* unsafe.*

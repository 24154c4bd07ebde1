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
handed:
  calls:
    - call: io.Copy*
      writes: "0"
      reads: "1"
    - call: io.TeeReader
      reads: "0"
      writes: "1"
    - call: io.MultiReader
      reads: "0 1 2 3"
    - call: io.MultiWriter
      writes: "0 1 2 3"
    - call: >-
        fmt.Fprint* io.WriteString bufio.NewWriter bufio.NewWriterSize encoding/json.NewEncoder encoding/xml.NewEncoder
        encoding/gob.NewEncoder encoding/hex.NewEncoder encoding/hex.Dumper encoding/csv.NewWriter encoding/binary.Write
        encoding/pem.Encode compress/gzip.NewWriter compress/gzip.NewWriterLevel compress/zlib.NewWriter
        compress/flate.NewWriter archive/zip.NewWriter archive/tar.NewWriter mime/multipart.NewWriter text/tabwriter.NewWriter
        image/*.Encode *template.*.Execute *template.*.ExecuteTemplate bytes.*.WriteTo strings.*.WriteTo log.New log.SetOutput
        log/slog.NewJSONHandler log/slog.NewTextHandler
      writes: "0"
    - call: encoding/base64.NewEncoder encoding/base32.NewEncoder
      writes: "1"
    - call: encoding/base64.NewDecoder encoding/base32.NewDecoder
      reads: "1"
    - call: >-
        fmt.Fscan* io.ReadAll io.ReadFull io.ReadAtLeast io.LimitReader io.NopCloser io.NewSectionReader io/ioutil.ReadAll
        bufio.NewReader bufio.NewReaderSize bufio.NewScanner encoding/json.NewDecoder encoding/xml.NewDecoder
        encoding/gob.NewDecoder encoding/hex.NewDecoder encoding/csv.NewReader encoding/binary.Read compress/gzip.NewReader
        compress/zlib.NewReader compress/flate.NewReader compress/bzip2.NewReader archive/zip.NewReader archive/tar.NewReader
        mime/multipart.NewReader net/mail.ReadMessage image.Decode* image/*.Decode* bytes.*.ReadFrom
      reads: "0"
    - call: >-
        io.*.Write* io.*.Close bufio.*.Write* bufio.*.Flush encoding/*Encoder*.Encode* encoding/csv.*.Write*
        encoding/csv.*.Flush compress/*.Write compress/*.Flush compress/*Writer*.Close archive/*.Write* archive/*.Create*
        archive/*Writer*.Close mime/multipart.*.Write* text/tabwriter.*.Write text/tabwriter.*.Flush
      writes: "receiver"
    - call: >-
        io.*.Read* io.*.Seek bufio.*.Read* bufio.*.Scan bufio.*.Peek bufio.*.Discard encoding/*Decoder*.Decode*
        encoding/*Decoder*.Token encoding/*Decoder*.More encoding/csv.*.Read* compress/*.Read archive/*.Read archive/*.Next
        archive/*.Open mime/multipart.*.Read* mime/multipart.*.Next* mime/multipart.*.Open
      reads: "receiver"
    - call: >-
        sync.Once.Do sync.OnceFunc sync.OnceValue sync.OnceValues sync.Map.Range sync.WaitGroup.Go strings.Map bytes.Map
      runs: "0"
    - call: slices.BinarySearchFunc slices.EqualFunc slices.CompareFunc maps.EqualFunc
      runs: "2"
    - call: >-
        sort.Slice sort.SliceStable sort.Search slices.*Func maps.*Func strings.*Func bytes.*Func regexp.*Func time.AfterFunc
        context.AfterFunc path/filepath.Walk*
      runs: "1"
    - {call: bufio.*Writer*.Reset compress/*Writer*.Reset, writes: "0"}
    - {call: bufio.*Reader*.Reset compress/*Reader*.Reset, reads: "0"}
  streams: os.File os.Open() os.OpenFile() os.Create() net.Conn net.TCPConn io.Read* io.Write* bufio.Reader bufio.Writer
  memory: >-
    bytes.Buffer bytes.Reader bytes.New* strings.Builder strings.Reader strings.NewReader() os.Stdout os.Stderr io.Discard
    hash.Hash* hash/*.New* crypto/sha*.New* crypto/md5.New() crypto/hmac.New()
  files: os.File os.Open()* os.OpenFile()* os.Create()* os.CreateTemp()*
  network: net.Conn net.TCPConn net.UDPConn net.Dial* crypto/tls.Conn net/http.ResponseWriter net/http.*.Body
effects:
  - row: env
    call: flag.String
  - row: fs:r
    call: archive/zip.OpenReader *template.*.ParseFiles *template.*.ParseGlob
  - row: net:r,net:w?
    call: net/textproto.Dial
  - row: unknown
    call: >-
      fmt.Scan* *template.*ParseFS iter.Seq* sync.Pool.Get crypto/tls.Listen crypto/tls.*Conn.* crypto/tls.Client*
      crypto/tls.Server* crypto/x509.SystemCertPool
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
  # Printing and logging lie outside the row. What these do to a stream is in the section handed.
  - row: none
    call: >-
      print println fmt.* log.* log/slog.* archive/* bufio.* bytes.* cmp.* compress/* container/* context.* crypto/* encoding/*
      errors.* hash* html* image* io.* io/ioutil.* iter.* maps.* math* mime* net/mail.* net/netip.* net/textproto.* net/url.*
      path.* path/filepath.* regexp.* slices.* sort.* strconv.* strings.* sync* text/* time.* unicode* unsafe.*

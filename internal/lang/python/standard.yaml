# The standard library: what its functions compute, and their effects.
name: python
language: python
values:
  prefixes: builtins.
  functions:
    - {call: str, is: text}
    - {call: len, is: length}
    - {call: list tuple, is: copy}
    - {call: dict, is: map_copy}
    - {call: range, is: range}
    - {call: enumerate, is: pairs, args: 1}
    - {call: reversed, is: reversed}
    - {call: map, is: map, args: 2, of: [1, 0]}
    - {call: filter, is: filter, of: [1, 0]}
    - {call: getattr, is: member}
    - {call: print, is: nothing}
    - {call: sys.exit, is: exit}
    - {call: staticmethod classmethod property textwrap.dedent os.path.abspath os.path.realpath, is: same}
    - {call: typing.cast, is: same, of: [1]}
    - {call: os.getenv os.environ.get, is: setting}
    - {call: importlib.import_module, is: import}
    - {call: os.path.join pathlib.Path, is: path_resolve}
    - {call: os.path.dirname, is: path_dir}
    - {call: os.path.basename, is: path_base}
    - {call: io.StringIO, is: builder}
  texts:
    - {call: format, is: format_braces}
    - {call: join, is: join, of: [1, 0]}
    - {call: lower, is: lower}
    - {call: upper, is: upper}
    - {call: strip, is: trim}
    - {call: lstrip, is: trim_start}
    - {call: rstrip, is: trim_end}
    - {call: replace, is: replace}
    - {call: removeprefix, is: trim_prefix}
    - {call: removesuffix, is: trim_suffix}
    - {call: split, is: split, args: 2}
    - {call: resolve, is: same}
    - {call: startswith, is: starts_with, args: 2}
    - {call: endswith, is: ends_with, args: 2}
  collections:
    - {call: append add, is: push}
    - {call: extend update, is: update}
    - {call: insert, is: insert}
    - {call: setdefault, is: set_default}
    - {call: get, is: get}
    - {call: keys, is: keys}
    - {call: values, is: values}
    - {call: items, is: pairs}
    - {call: copy, is: merge}
  builders:
    - {call: write, is: write}
    - {call: getvalue, is: built}
handed:
  calls:
    - call: print
      writes: "file"
    - {call: logging.basicConfig, writes: filename stream, text: path}
    - call: json.dump
      writes: "1 fp"
    - call: json.load hashlib.file_digest io.TextIOWrapper io.BufferedReader
      reads: "0 fp"
    - call: csv.writer csv.DictWriter io.BufferedWriter
      writes: "0 f"
    - call: csv.reader csv.DictReader
      reads: "0 f"
    - call: base64.encode base64.decode
      reads: "0"
      writes: "1"
    - call: io.*.write* io.*.flush io.*.truncate typing.*IO*.write* csv.*.write*
      writes: "receiver"
    - call: io.*.read* typing.*IO*.read*
      reads: "receiver"
    - call: >-
        map filter functools.reduce functools.partial functools.cmp_to_key itertools.starmap itertools.takewhile
        itertools.dropwhile itertools.filterfalse collections.defaultdict contextlib.*.callback
      runs: "0"
    - call: sorted min max list*.sort array.sort itertools.groupby heapq.* bisect.*
      runs: "key"
    - call: json.dumps json.loads
      runs: "default object_hook"
    - call: operator.itemgetter operator.attrgetter
      runs: "none"
    - {call: re.sub re.subn, runs: "1 repl"}
    - {call: re.*.sub re.*.subn, runs: "0 repl"}
  streams: >-
    open() io.open() gzip.open() pathlib.*.open() tempfile.*File() urllib.request.urlopen() typing.*IO() io.*IOBase() io.TextIOWrapper()
    io.Buffered* sys.stdin
  memory: io.StringIO io.StringIO() io.BytesIO io.BytesIO() sys.stdout sys.stderr str*.split*() array
  files: open open() io.open() gzip.open() pathlib.*.open() tempfile.*File()
  network: socket.* urllib.request.urlopen()
  methods: __lt__ __gt__ __eq__ __hash__ __copy__ __deepcopy__ __reduce__ __getstate__ __next__
effects:
  - row: fs:r
    call: >-
      os.path.islink os.path.lexists os.path.realpath os.path.samefile os.path.getatime os.path.getctime pathlib.*.resolve
      pathlib.*.is_symlink pathlib.*.lstat pathlib.*.readlink pathlib.*.walk pathlib.*.samefile
  - row: fs:w
    call: pathlib.*.symlink_to pathlib.*.hardlink_to logging.FileHandler logging.handlers.*FileHandler
  - row: fs:r,fs:w?
    call: io.FileIO
  - row: env
    call: pathlib.*.cwd pathlib.*.home pathlib.*.expanduser contextlib.chdir
  - row: unknown
    call: >-
      logging.handlers.* logging.config.* operator.methodcaller operator.call typing.Callable* collections.abc.Callable*
  - row: time
    call: >-
      time.time time.time_ns time.monotonic* time.perf_counter* time.sleep time.localtime time.gmtime asyncio.sleep datetime.*.now
      datetime.*.utcnow datetime.*.today
  - row: rand
    call: random.* secrets.token* secrets.choice secrets.rand* os.urandom uuid.uuid1 uuid.uuid4
  - row: env
    call: >-
      os.getenv os.putenv os.environ.* os.getcwd os.chdir os.getpid os.path.expanduser os.path.expandvars os.path.abspath
      platform.* socket.gethostname getpass.getuser
  - row: proc
    call: >-
      subprocess.* os.system os.popen os.exec* os.spawn* os.fork os.kill os._exit sys.exit exit multiprocessing.* signal.*
      asyncio.create_subprocess*
  - row: fs:w
    call: >-
      os.remove os.unlink os.mkdir os.makedirs os.rmdir os.rename os.replace os.chmod os.symlink shutil.* tempfile.* open().write*
      pathlib.*.write_* pathlib.*.mkdir pathlib.*.unlink pathlib.*.rmdir pathlib.*.rename pathlib.*.touch pathlib.*.chmod
  - row: fs:r
    call: >-
      os.listdir os.scandir os.walk os.stat os.path.exists os.path.isfile os.path.isdir os.path.getsize os.path.getmtime glob.*
      open().read* pathlib.*.read_* pathlib.*.exists pathlib.*.is_file pathlib.*.is_dir pathlib.*.iterdir pathlib.*.glob
      pathlib.*.rglob pathlib.*.stat
  - row: fs:r,fs:w?
    call: open io.open os.open gzip.open codecs.open pathlib.*.open
  - row: none
    call: open().close sqlite3.*.fetch* sqlite3.*.cursor sqlite3.*.commit sqlite3.*.close
  - row: net:r
    call: socket.getaddrinfo socket.gethostbyname
  - row: net:w
    call: smtplib.*
  - row: net:r,net:w?
    call: urllib.request.urlopen http.client.* socket.* ftplib.*
  - row: sql
    call: sqlite3.*
  # Printing and logging lie outside the row.
  - row: none
    call: >-
      closure print logging.* warnings.* abs all any bin bool bytearray* bytes bytes.* bytes(* callable chr dict dict.* dict(*
      divmod enumerate filter float float.* float(* format frozenset* getattr hasattr hash hex id int int.* int(* isinstance
      issubclass iter len list list.* list(* map max min next object object.* object(* ord pow range repr reversed round set set.*
      set().* setattr slice sorted str str.* str(* sum super tuple tuple.* tuple(* type vars zip array.* string.* number.* *Error
      *Exception base64.* binascii.* bisect.* collections.* contextlib.* copy.* csv.* dataclasses.* datetime.* decimal.* enum.*
      functools.* hashlib.* heapq.* hmac.* html.* io.* itertools.* json.* math.* operator.* os.path.* pathlib.* re.* struct.*
      textwrap.* time.* typing.* unicodedata.* urllib.parse.* uuid.* zlib.* ?.strip ?.lstrip ?.rstrip ?.lower ?.upper ?.startswith
      ?.endswith ?.split ?.splitlines ?.encode ?.decode ?.items ?.keys ?.append ?.extend

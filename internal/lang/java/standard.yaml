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
handed:
  calls:
    - call: java.io.PrintWriter java.io.PrintStream java.util.Formatter
      writes: "0"
      text: "path"
    - call: >-
        java.io.BufferedWriter java.io.OutputStreamWriter java.io.BufferedOutputStream java.io.DataOutputStream
        java.io.ObjectOutputStream java.util.zip.*OutputStream java.util.Properties*.store*
        java.io.ByteArrayOutputStream*.writeTo
      writes: "0"
    - call: >-
        java.util.Scanner java.io.BufferedReader java.io.InputStreamReader java.io.LineNumberReader java.io.BufferedInputStream
        java.io.DataInputStream java.io.ObjectInputStream java.util.zip.*InputStream java.util.Properties*.load*
      reads: "0"
    - call: java.io.*.transferTo
      reads: "receiver"
      writes: "0"
    - call: >-
        java.io.*.write* java.io.*.print* java.io.*.append java.io.*.format java.io.*.flush java.io.*.newLine
        java.io.*Writer*.close java.io.*OutputStream*.close java.util.zip.*Stream*.write java.util.Formatter*.format
      writes: "receiver"
    - call: >-
        java.io.*.read* java.io.*.lines java.io.*.skip java.util.Scanner*.next* java.util.Scanner*.hasNext*
        java.util.zip.*.read*
      reads: "receiver"
    - call: java.util.Collections.sort java.util.*.computeIf* java.util.*.compute
      runs: "1"
    - call: java.util.*.merge
      runs: "2"
    - call: >-
        *.forEach java.util.*.map java.util.*.mapTo* java.util.*.flatMap java.util.*.filter java.util.*Match java.util.*.peek
        java.util.*.removeIf java.util.*List*.sort java.util.*.sorted java.util.*.ifPresent java.util.*.orElseGet
        java.util.*.orElseThrow java.util.*.submit java.util.*.execute java.util.*Async java.util.*.then*
        java.util.Comparator.comparing* java.util.Comparator.*Order java.util.Comparator.*.reversed java.util.*.groupingBy
      runs: "0"
  streams: >-
    java.io.InputStream java.io.OutputStream java.io.Reader java.io.Writer java.io.Print* java.io.Buffered* java.io.File*Stream
    java.io.FileReader java.io.FileWriter java.net.Socket java.io.Closeable java.lang.AutoCloseable
  memory: >-
    java.io.String* java.io.ByteArray* java.io.CharArray* java.lang.StringBuilder* java.lang.System.out java.lang.System.err
  files: >-
    java.io.File java.io.File() java.io.File*Stream* java.io.FileReader* java.io.FileWriter* java.io.RandomAccessFile*
    java.nio.file.Path* java.nio.file.Files.new*
  network: java.net.*
  methods: toString equals hashCode compareTo compare iterator hasNext next run call
effects:
  - row: fs:r
    call: >-
      java.util.zip.ZipFile* java.util.jar.JarFile* java.io.File.can* java.io.File.get*Space java.io.File.getCanonical*
      java.nio.file.Path*.toRealPath
  - row: fs:w
    call: java.util.logging.FileHandler java.io.File.set*
  - row: unknown
    call: >-
      java.util.function.* java.util.concurrent.Callable.* java.util.concurrent.*Task* java.util.ServiceLoader*
      java.util.ResourceBundle* java.util.prefs.* java.util.Timer* java.util.logging.SocketHandler java.io.Console*
      java.io.ObjectInputStream*.readObject java.io.Closeable.close java.io.Flushable.flush
  - row: time
    call: >-
      java.lang.System.currentTimeMillis java.lang.System.nanoTime java.lang.Thread.sleep java.time.*.now java.time.Clock.*
      java.util.Calendar.getInstance
  - row: time?
    call: java.util.Date
  - row: rand
    call: >-
      java.util.Random* java.security.SecureRandom* java.util.concurrent.ThreadLocalRandom* java.lang.Math.random
      java.util.UUID.randomUUID java.util.Collections.shuffle
  - row: env
    call: >-
      java.lang.System.getenv* java.lang.System.getProperty java.lang.System.setProperty java.lang.System.getProperties
  - row: proc
    call: java.lang.ProcessBuilder* java.lang.Process.* java.lang.Runtime* java.lang.System.exit
  - row: fs:w
    call: >-
      java.nio.file.Files.write* java.nio.file.Files.create* java.nio.file.Files.delete* java.nio.file.Files.move
      java.nio.file.Files.copy java.nio.file.Files.set* java.nio.file.Files.newOutputStream java.nio.file.Files.newBufferedWriter
      java.io.FileOutputStream* java.io.FileWriter* java.io.File.delete* java.io.File.mkdir* java.io.File.create*
      java.io.File.renameTo
  - row: fs:r
    call: >-
      java.nio.file.Files.* java.io.FileInputStream* java.io.FileReader* java.io.File.exists java.io.File.is* java.io.File.list*
      java.io.File.length java.io.File.lastModified
  - row: fs:r,fs:w?
    call: java.io.RandomAccessFile* java.nio.channels.FileChannel*
  - row: net:r
    call: java.net.URL.openStream java.net.InetAddress.get*
  - row: net:r,net:w?
    call: >-
      java.net.Socket* java.net.ServerSocket* java.net.URL.openConnection java.net.*URLConnection* java.net.http.HttpClient*.send*
  - row: none
    call: >-
      java.sql.ResultSet.* java.sql.*.set* java.sql.*.close java.sql.Connection.commit java.sql.Connection.rollback
      java.sql.Connection.createStatement java.sql.Timestamp* java.sql.Date*
  - row: sql
    call: java.sql.* javax.sql.*
  # Printing and logging lie outside the row. What these do to a stream is in the section handed.
  - row: none
    call: >-
      closure array.* string.* java.lang.String* java.lang.Object* java.lang.Math.* java.lang.Integer* java.lang.Long*
      java.lang.Double* java.lang.Float* java.lang.Short* java.lang.Byte* java.lang.Boolean* java.lang.Character*
      java.lang.CharSequence* java.lang.Number* java.lang.Enum* java.lang.Iterable* java.lang.Throwable* java.lang.System.out.*
      java.lang.System.err.* java.lang.System.arraycopy *Exception *Exception.* *Error java.util.* java.math.* java.text.*
      java.time.* java.io.* java.nio.charset.* java.nio.ByteBuffer* java.nio.file.Path* java.net.URI* java.net.URLEncoder.*
      java.net.URLDecoder.* java.security.MessageDigest*

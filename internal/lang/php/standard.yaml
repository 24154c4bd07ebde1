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
handed:
  calls:
    - call: >-
        file_get_contents file readfile fopen getimagesize simplexml_load_file copy md5_file sha1_file DOMDocument*::load
        DOMDocument*::loadHTMLFile
      reads: "0"
      text: "url"
    - call: fwrite fputs fputcsv
      writes: "0"
    - call: fread fgets fgetc fgetcsv fscanf stream_get_contents
      reads: "0"
    - {call: error_log, writes: "2", text: unknown}
    - {call: array_map, runs: "0 callback"}
    - call: >-
        array_filter array_reduce array_walk* array_find* array_any array_all usort uasort uksort iterator_apply preg_replace_callback
      runs: "1 callback"
    - {call: array_udiff* array_uintersect* array_*_ukey array_*_uassoc, runs: "2 3"}
  memory: STDOUT STDERR
  files: fopen() tmpfile()
  network: fsockopen() stream_socket_*
  methods: __toString jsonSerialize __sleep __serialize
effects:
  - row: fs:r
    call: is_executable is_writeable is_uploaded_file
  - row: fs:w
    call: DOMDocument*::save DOMDocument*::saveHTMLFile
  - row: fs:r
    call: DOMDocument*::load DOMDocument*::loadHTMLFile
  - row: time
    call: time microtime hrtime date gmdate idate getdate localtime mktime strtotime sleep usleep date_create
  - row: time?
    call: DateTime DateTimeImmutable DateTime::__construct DateTimeImmutable::__construct
  - row: rand
    call: >-
      rand mt_rand random_int random_bytes shuffle str_shuffle array_rand uniqid lcg_value openssl_random_pseudo_bytes
      password_hash Random\*
  - row: env
    call: getenv putenv ini_get ini_set getcwd chdir gethostname php_uname sys_get_temp_dir getmypid
  - row: proc
    call: exec shell_exec system passthru popen proc_* pcntl_* posix_kill exit die
  - row: fs:r
    call: >-
      file file_get_contents file_exists is_file is_dir is_link is_readable is_writable filesize filemtime fileperms glob scandir
      opendir readdir readfile realpath stat fread fgets fgetc fgetcsv fscanf md5_file sha1_file hash_file parse_ini_file
      getimagesize mime_content_type stream_get_contents simplexml_load_file
  - row: fs:w
    call: >-
      file_put_contents fwrite fputs fputcsv ftruncate unlink mkdir rmdir rename copy touch chmod chown symlink tempnam tmpfile
      move_uploaded_file
  - row: fs:r,fs:w?
    call: fopen SplFileObject ZipArchive::open
  - row: net:r
    call: gethostbyname dns_get_record checkdnsrr get_headers ldap_search ldap_read
  - row: net:w
    call: mail
  - row: net:r,net:w?
    call: curl_exec curl_multi_exec fsockopen stream_socket_* socket_* ftp_* ldap_connect ldap_bind
  - row: none
    call: >-
      PDO PDO::__construct PDO*::fetch* PDO*::bind* PDO*::rowCount PDO::lastInsertId PDO::quote PDO::setAttribute
      PDO::beginTransaction PDO::commit PDO::rollBack mysqli_fetch_* mysqli_real_escape_string
  - row: sql
    call: PDO* mysqli* pg_* SQLite3*
  # Output and logging lie outside the row.
  - row: none
    call: >-
      closure echo print printf print_r var_* error_log isset empty unset compact extract list abs addslashes array_* arsort asort
      base64_* basename bin2hex boolval ceil checkdate chr chunk_split class_exists constant count crc32 ctype_* current date_diff
      dechex define defined dirname end explode filter_var floatval floor fmod func_* function_exists get_class get_called_class
      get_debug_type get_object_vars gettype gzcompress gzdecode gzdeflate gzencode gzinflate gzuncompress hash hash_algos
      hash_equals hash_hmac hex2bin hexdec html_entity_decode htmlentities htmlspecialchars* http_build_query iconv* implode
      in_array intdiv intval is_* iterator_* join json_* key ksort krsort lcfirst levenshtein log ltrim max mb_* md5 method_exists
      min next nl2br number_format ord pack parse_str parse_url password_verify pathinfo pow preg_* property_exists range rawurl*
      reset round rsort rtrim serialize settype sha1 sizeof sort spl_object_* sprintf sqrt str_* strcasecmp strchr strcmp strcoll
      strcspn strip_tags stripcslashes stripos stripslashes stristr strlen strnatcasecmp strnatcmp strncasecmp strncmp strpbrk
      strpos strrchr strrev strripos strrpos strspn strstr strtok strtolower strtoupper strtr strval substr* trim uasort ucfirst
      ucwords uksort unpack urldecode urlencode usort vsprintf wordwrap fclose feof curl_init curl_setopt* curl_close curl_error
      *Exception *Exception::* *Error DateTime* DateInterval* DOMAttr* DOMComment* DOMDocument* DOMElement* DOMNamedNodeMap*
      DOMNode* DOMText* DOMXPath* ArrayObject* stdClass

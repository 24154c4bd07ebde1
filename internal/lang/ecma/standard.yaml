# The standard library: what its functions compute, and their effects.
name: javascript
language: typescript
values:
  prefixes: ["node:", globalThis.]
  functions:
    - {call: String, is: text}
    - {call: Map, is: map_of_pairs, args: 1}
    - {call: Array.from, is: copy, args: 1}
    - {call: Array.of, is: list}
    - {call: Array.isArray, is: is_list}
    - {call: Object.keys, is: keys}
    - {call: Object.values, is: values}
    - {call: Object.entries, is: pairs}
    - {call: Object.assign, is: update}
    - {call: Object.freeze Promise.resolve, is: same}
    - {call: path.join path.posix.join, is: path_join}
    - {call: path.resolve, is: path_resolve}
    - {call: url.fileURLToPath, is: same}
    - {call: path.dirname, is: path_dir}
    - {call: path.basename, is: path_base, args: 1}
    - {call: util.format, is: format}
    - {call: process.cwd, is: path_in_root}
    - {call: process.exit, is: exit}
    - {call: console.log console.error JSON.stringify, is: nothing}
  texts:
    - {call: toLowerCase, is: lower}
    - {call: toUpperCase, is: upper}
    - {call: toString, is: text, args: 1}
    - {call: trim, is: trim}
    - {call: trimStart, is: trim_start}
    - {call: trimEnd, is: trim_end}
    - {call: concat, is: concat}
    - {call: replace, is: replace, of: [0, 1, 2, =1]}
    - {call: replaceAll, is: replace}
    - {call: split, is: split, args: 2}
    - {call: repeat, is: repeat}
    - {call: startsWith, is: starts_with, args: 2}
    - {call: endsWith, is: ends_with, args: 2}
    - {call: includes, is: has}
    - {call: slice substring, is: slice}
  collections:
    - {call: forEach, is: for_each}
    - {call: map, is: map}
    - {call: filter, is: filter}
    - {call: join, is: join, of: [0, "1|=,"]}
    - {call: concat, is: merge}
    - {call: slice, is: slice}
    - {call: includes, is: has}
    - {call: entries, is: pairs}
    - {call: keys, is: keys}
    - {call: values, is: values}
    - {call: push, is: push}
    - {call: unshift, is: unshift}
    - {call: toString, is: nothing}
handed:
  calls:
    - call: Array.from JSON.parse Object.groupBy Map.groupBy
      runs: "1"
    - call: Promise*.then
      runs: "0 1"
    - call: >-
        *.map *.filter *.forEach *.flatMap *.reduce *.reduceRight array.find* Array*.find* array.some array.every array.sort
        array.toSorted Array*.some Array*.every Array*.sort Promise Promise*.catch Promise*.finally setTimeout setInterval
        util.promisify
      runs: "0"
  methods: toString toJSON valueOf then next
effects:
  - row: unknown
    call: require
  - row: env
    call: path.resolve
  - row: time
    call: Date.now performance.now process.hrtime* process.uptime setTimeout setInterval timers*.setTimeout
  - row: time?
    call: Date
  - row: rand
    call: Math.random crypto.random* crypto.getRandomValues crypto.generateKey*
  - row: env
    call: process.cwd process.chdir process.env.* os.* Deno.env.*
  - row: proc
    call: child_process.* process.exit process.kill worker_threads.* cluster.*
  - row: fs:w
    call: >-
      fs*.write* fs*.append* fs*.mkdir* fs*.mkdtemp* fs*.rm* fs*.unlink* fs*.rename* fs*.copy* fs*.cp* fs*.chmod* fs*.chown*
      fs*.symlink* fs*.truncate* fs*.createWriteStream localStorage.setItem localStorage.removeItem localStorage.clear
  - row: fs:r
    call: >-
      fs*.read* fs*.exists* fs*.stat* fs*.lstat* fs*.access* fs*.realpath* fs*.createReadStream fs*.watch* localStorage.getItem
  - row: fs:r,fs:w?
    call: fs*.open*
  - row: net:r
    call: http.get https.get dns.*
  - row: net:w
    call: navigator.sendBeacon
  - row: none
    call: fetch().*
  - row: net:r,net:w?
    call: fetch http.request https.request net.* tls.connect XMLHttpRequest* WebSocket*
  # Logging lies outside the row.
  - row: none
    call: >-
      closure console.* array.* string.* number.* bool.* Array Array.* Array(* ArrayBuffer* ArrayLike.* ReadonlyArray.*
      String String.* String(* Number Number.* Number(* Boolean* BigInt* Symbol Symbol.* Symbol(* Object.* Math.* JSON.* Map Map.*
      Map(* Set Set.* Set(* WeakMap* WeakSet* ReadonlyMap.* ReadonlySet.* Promise Promise.* Promise(* PromiseLike.* RegExp* Date
      Date.* Date(* Intl.* URL URL.* URL(* URLSearchParams* Buffer Buffer.* Buffer(* Text*coder* *Error parseInt parseFloat isNaN
      isFinite encodeURI* decodeURI* atob btoa structuredClone clearTimeout clearInterval path.* url.* util.* querystring.*
      crypto.create* ?.trim ?.toLowerCase ?.toUpperCase ?.startsWith ?.endsWith ?.includes ?.indexOf ?.split ?.slice ?.join ?.map
      ?.filter ?.toString ?.toFixed

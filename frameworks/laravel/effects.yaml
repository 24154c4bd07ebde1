name: laravel
language: php
effects:
  - row: time
    call: now today Illuminate\Support\Facades\Date::now
  - row: rand
    call: >-
      bcrypt Illuminate\Support\Str::random Illuminate\Support\Str::uuid Illuminate\Support\Str::ulid
      Illuminate\Support\Facades\Hash::make
  - row: env
    call: env config config().* Illuminate\Support\Facades\Config::*
  - row: proc
    call: Illuminate\Support\Facades\Process::*
  - row: fs:r
    call: >-
      Illuminate\*Storage::*get Illuminate\*Storage::*exists Illuminate\*Storage::*files Illuminate\*Storage::*readStream
      Illuminate\*Filesystem::get Illuminate\*Filesystem::exists Illuminate\*Filesystem::readStream Illuminate\*Filesystem::files
      Illuminate\*\File::get Illuminate\*\File::exists
  - row: fs:w
    call: >-
      Illuminate\*Storage::*put* Illuminate\*Storage::*delete* Illuminate\*Storage::*move Illuminate\*Storage::*copy
      Illuminate\*Filesystem::put* Illuminate\*Filesystem::delete* Illuminate\*Filesystem::writeStream Illuminate\*\File::put
      Illuminate\*\File::delete*
  - row: net:r
    call: Illuminate\Support\Facades\Http::*get
  - row: net:w
    call: >-
      Illuminate\Support\Facades\Http::*post Illuminate\Support\Facades\Http::*put Illuminate\Support\Facades\Http::*patch
      Illuminate\Support\Facades\Http::*delete Illuminate\Support\Facades\Mail::*send
  - row: net:r,net:w?
    call: Illuminate\Support\Facades\Redis::*
  - row: none
    call: >-
      Illuminate\Support\Facades\DB::transaction Illuminate\Support\Facades\DB::raw Illuminate\Database\Eloquent\Collection::*
      Illuminate\Database\Eloquent\Model::getAttribute* Illuminate\Database\Eloquent\Model::*fill Illuminate\Database\*::where*
      Illuminate\Database\*::orWhere* Illuminate\Database\*::orderBy* Illuminate\Database\*::with Illuminate\Database\*::query
      Illuminate\Database\*::newQuery Illuminate\Database\*::has*Many Illuminate\Database\*::hasOne
      Illuminate\Database\*::belongsTo* Illuminate\Database\*::morph* Illuminate\Database\*::getMorphClass
      Illuminate\Database\*::getTable Illuminate\Database\*::getKey
  - row: sql
    call: Illuminate\Support\Facades\DB::* Illuminate\Database\*
  - row: none
    call: >-
      logger Illuminate\Support\Facades\Log::* collect collect().* data_get optional tap value e now().* Illuminate\Support\Str*
      Illuminate\Support\Arr::* Illuminate\Support\Collection* Illuminate\Http\Request::*

# The classes that Laravel makes, and the methods that it calls on them.
name: laravel
language: php
types:
  command: {is: base, declared: Illuminate\Console\Command, with: {as: command, runs: handle __invoke configure interact initialize getArguments getOptions promptForMissing* isolatable*}}
  queued:
    is: base
    declared: Illuminate\Contracts\Queue\Should*
    with: {as: job, runs: handle __invoke failed middleware retryUntil backoff tries unique* tags displayName via* shouldQueue withDelay}
  provider: {is: base, declared: Illuminate\*ServiceProvider, with: {as: provider, runs: register boot provides map* shouldDiscoverEvents}}
  migration: {is: base, declared: Illuminate\Database\Migrations\Migration, with: {as: migration, runs: up down shouldRun getConnection}}
  seeder: {is: base, declared: Illuminate\Database\Seeder, with: {as: seeder, runs: run}}
  factory: {is: base, declared: Illuminate\Database\Eloquent\Factories\Factory, with: {as: factory, runs: definition configure}}
  form:
    is: base
    declared: Illuminate\Foundation\Http\FormRequest
    with: {as: request, runs: authorize rules messages attributes after withValidator validator validationData prepareForValidation passedValidation failed*}
  notice:
    is: base
    declared: Illuminate\Notifications\Notification Illuminate\Mail\Mailable
    with: {runs: via* to* should* broadcast* databaseType build envelope content attachments headers}
  rule: {is: base, declared: Illuminate\Contracts\Validation\*Rule, with: {runs: validate passes message setData setValidator}}
  component: {is: base, declared: Illuminate\View\Component, with: {as: component, runs: render shouldRender}}
  model:
    is: base
    declared: Illuminate\Database\Eloquent\Model Illuminate\Database\Eloquent\Relations\*Pivot Illuminate\Foundation\Auth\User
    with:
      runs: >-
        boot* initialize* casts get*Attribute set*Attribute getRouteKey* resolve*RouteBinding* getKey* getTable getMorphClass getForeignKey
        getConnection* getIncrementing new* toArray toJson jsonSerialize serializeDate prunable pruning getAuth* getRememberToken* getEmailFor* send*Notification
        routeNotificationFor* preferredLocale
  controller: {is: base, declared: Illuminate\Routing\Controller, with: {runs: callAction getMiddleware}}
  plain:
    is: base
    declared: >-
      Illuminate\Foundation\Auth\Access\AuthorizesRequests Illuminate\Foundation\Validation\ValidatesRequests Illuminate\Foundation\Bus\Dispatch*
      Illuminate\Foundation\Events\Dispatchable Illuminate\Bus\Queueable Illuminate\Foundation\Queue\Queueable Illuminate\Queue\InteractsWithQueue
      Illuminate\Queue\SerializesModels Illuminate\Database\Eloquent\Factories\HasFactory Illuminate\Database\Eloquent\SoftDeletes Illuminate\Notifications\Notifiable
entered:
  conventions:
    - {as: middleware, files: "*/Middleware/*", methods: true, names: handle terminate, reason: Laravel runs this method of a middleware}
    - {as: policy, files: "*/Policies/*", maybe: true, reason: Laravel finds a policy and its methods by their names}
    - {as: listener, files: "*/Listeners/* */Observers/*", maybe: true, reason: Laravel finds listeners and observers by their folder and their methods' names}
    - {as: scope, methods: true, names: scope*, maybe: true, reason: Eloquent calls a scope by the rest of its name}

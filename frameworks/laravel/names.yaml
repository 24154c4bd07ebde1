name: laravel
language: php
names:
  rebinders: macro
  # Nearly every model uses a trait. Stars leave room for the methods that versions add.
  traits:
    Illuminate\Database\Eloquent\Factories\HasFactory: factory* newFactory* getUseFactory*
    Illuminate\Database\Eloquent\SoftDeletes: >-
      bootSoftDeletes* initializeSoftDeletes* forceDe* performDelete* runSoftDelete* restor* trashed* softDeleted*
      isForceDeleting* getDeletedAt* getQualifiedDeletedAt*
    Illuminate\Database\Eloquent\Concerns\HasUuids: >-
      bootHas* initializeHas* newUniqueId* isValidUniqueId* uniqueIds* resolveRouteBinding* getKeyType* getIncrementing*
      handleInvalid*
    Illuminate\Database\Eloquent\Concerns\HasUlids: >-
      bootHas* initializeHas* newUniqueId* isValidUniqueId* uniqueIds* resolveRouteBinding* getKeyType* getIncrementing*
      handleInvalid*
    Illuminate\Notifications\Notifiable: notif* readNotifications* unreadNotifications* routeNotificationFor*
    Illuminate\Bus\Queueable: >-
      onConnection* onQueue* onGroup* with* allOn* delay* afterCommit* beforeCommit* through* chain* prependToChain*
      appendToChain* serializeJob* dispatchNext* invokeChain* assert*
    Illuminate\Foundation\Bus\Dispatchable: dispatch* withChain* newPendingDispatch* broadcast*
    Illuminate\Foundation\Bus\DispatchesJobs: dispatch* withChain* newPendingDispatch* broadcast*
    Illuminate\Foundation\Events\Dispatchable: dispatch* withChain* newPendingDispatch* broadcast*
    Illuminate\Foundation\Auth\Access\AuthorizesRequests: authorize* parseAbility* normalizeGuessed* resourceAbility* resourceMethods*
    Illuminate\Foundation\Auth\Access\Authorizable: can*
    Illuminate\Foundation\Validation\ValidatesRequests: validate* getValidationFactory* extractInput*
    Illuminate\Queue\InteractsWithQueue: >-
      attempts* delete* fail* release* withFake* assert* ensureQueue* setJob* secondsUntil* availableAt* parseDateInterval*
      currentTime* runTime*
    Illuminate\Queue\SerializesModels: __* getPropertyValue* getSerialized* getRestored* restore* getQueryForModel*
    Illuminate\Auth\Authenticatable: getAuth* getRememberToken* setRememberToken*
    Illuminate\Auth\Passwords\CanResetPassword: getEmailForPasswordReset* sendPasswordReset*

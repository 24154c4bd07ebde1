# What Nest's container makes and calls.
name: nestjs
language: typescript
imports: "@nestjs/common @nestjs/schedule"
types:
  lifecycle: {is: base, declared: OnModule* OnApplication* BeforeApplicationShutdown NestModule, with: {runs: onModule* onApplication* beforeApplicationShutdown configure}}
  layer:
    is: base
    declared: CanActivate NestInterceptor PipeTransform ExceptionFilter NestMiddleware
    with: {as: middleware, runs: canActivate intercept transform catch use}
rules:
  - {annotation: Injectable Controller Module Catch, do: enter, with: {as: component, runs: onModuleInit onModuleDestroy onApplication* beforeApplicationShutdown, reason: Nest's container makes this class and calls its hooks}}
  - {annotation: Cron Interval Timeout, do: enter, with: {as: job, reason: a method that Nest runs on a schedule}}
entered:
  inert: Global UseGuards UseInterceptors UsePipes UseFilters HttpCode ApiTags ApiOperation ApiResponse ApiBearerAuth

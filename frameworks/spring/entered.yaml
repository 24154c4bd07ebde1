# What Spring's container makes and calls.
name: spring
language: java
imports: >-
  org.springframework.stereotype org.springframework.context.annotation org.springframework.beans.factory org.springframework.beans.factory.annotation
  org.springframework.boot org.springframework.boot.autoconfigure org.springframework.web.bind.annotation org.springframework.scheduling.annotation
  javax.annotation jakarta.annotation
types:
  runner: {is: base, declared: CommandLineRunner ApplicationRunner, with: {as: command, runs: run}}
  bean: {is: base, declared: InitializingBean DisposableBean, with: {runs: afterPropertiesSet destroy}}
rules:
  - annotation: Component Service Repository Controller RestController Configuration SpringBootApplication ControllerAdvice RestControllerAdvice
    do: enter
    with: {as: component, reason: Spring's container makes this class}
  - {annotation: Bean Autowired Resource PostConstruct PreDestroy, do: enter, with: {as: hook, reason: Spring's container calls this}}
  - {annotation: ExceptionHandler ModelAttribute InitBinder, do: enter, with: {as: request_hook, reason: Spring calls this around a request}}
  - {annotation: Scheduled, do: enter, with: {as: job, reason: a method that Spring runs on a schedule}}
entered:
  inert: >-
    Transactional Async Cacheable CacheEvict CachePut CacheConfig Validated Valid RequestMapping ResponseBody ResponseStatus CrossOrigin Order Primary Lazy
    Qualifier Profile ConditionalOn* Enable* PreAuthorize Secured Api ApiOperation ApiModel* Tag Operation Schema Query Modifying EntityGraph

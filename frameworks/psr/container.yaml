# PSR-11, which the containers of Symfony, Slim, PHP-DI and Laminas implement.
name: psr
language: php
types:
  container:
    declared: >-
      Psr\Container\ContainerInterface Symfony\Component\DependencyInjection\Container* Symfony\Bundle\FrameworkBundle\Test\TestContainer
      Symfony\Component\DependencyInjection\ServiceLocator Symfony\Contracts\Service\ServiceProviderInterface
      Symfony\Bundle\FrameworkBundle\Controller\*Controller DI\Container League\Container\Container Laminas\ServiceManager\ServiceManager
    with: {named: container getContainer}
rules:
  - {on: container, call: get, do: instance, with: {class: 0|.id}}

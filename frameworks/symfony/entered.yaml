# The classes that Symfony makes, and the methods that it calls on them.
name: symfony
language: php
types:
  command: {is: base, declared: Symfony\Component\Console\Command\Command, with: {as: command, runs: configure execute interact initialize complete isEnabled __invoke}}
  controller: {is: base, declared: Symfony\Bundle\FrameworkBundle\Controller\AbstractController, with: {as: controller, runs: getSubscribedServices setContainer}}
  form: {is: base, declared: Symfony\Component\Form\AbstractType*, with: {as: form, runs: build* finishView configureOptions getBlockPrefix getParent getExtendedTypes}}
  subscriber: {is: base, declared: Symfony\Component\EventDispatcher\EventSubscriberInterface, with: {as: subscriber, runs: getSubscribedEvents}}
  voter: {is: base, declared: Symfony\Component\Security\Core\Authorization\Voter\Voter, with: {as: voter, runs: supports* vote*}}
  validator: {is: base, declared: Symfony\Component\Validator\ConstraintValidator, with: {as: validator, runs: validate initialize}}
  extension: {is: base, declared: Twig\Extension\AbstractExtension Twig\Extension\GlobalsInterface, with: {as: extension, runs: getFilters getFunctions getTests getGlobals getTokenParsers getNodeVisitors getOperators}}
  migration: {is: base, declared: Doctrine\Migrations\AbstractMigration, with: {as: migration, runs: up down preUp postUp preDown postDown getDescription isTransactional}}
  fixture: {is: base, declared: Doctrine\Bundle\FixturesBundle\Fixture Doctrine\Common\DataFixtures\*, with: {as: seeder, runs: load getDependencies getOrder}}
  repository: {is: base, declared: Doctrine\Bundle\DoctrineBundle\Repository\ServiceEntityRepository Doctrine\ORM\EntityRepository, with: {runs: find findAll findBy findOneBy count}}

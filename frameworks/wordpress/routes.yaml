name: wordpress
language: php
routes:
  checks:
    - {name: current_user_can, asks: true, ability: 1, anywhere: true}
    - {name: user_can, asks: true, ability: 2, anywhere: true}
    - {name: is_user_logged_in, asks: true, anywhere: true}
    - {name: is_super_admin, asks: true, anywhere: true}
    - {name: get_current_user_id, asks: true, anywhere: true}
    - {name: wc_rest_check_manager_permissions, asks: true, ability: 1}
  autoload: composer.json
values:
  constants:
    WP_REST_Server::READABLE: GET
    WP_REST_Server::CREATABLE: POST
    WP_REST_Server::EDITABLE: POST, PUT, PATCH
    WP_REST_Server::DELETABLE: DELETE
    WP_REST_Server::ALLMETHODS: GET, POST, PUT, PATCH, DELETE

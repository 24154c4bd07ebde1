name: wordpress
language: php
effects:
  - row: rand
    call: wp_rand wp_generate_password
  - row: net:r
    call: wp_remote_get wp_safe_remote_get
  - row: net:w
    call: wp_mail wp_remote_post wp_safe_remote_post
  - row: net:r,net:w?
    call: wp_remote_request
  - row: db:r
    call: get_option get_post get_posts get_post_meta get_user_meta get_user_by get_terms get_transient
  - row: db:w
    call: >-
      add_option update_option delete_option wp_insert_* wp_update_* wp_delete_* update_post_meta add_post_meta delete_post_meta
      update_user_meta set_transient
  - row: sql
    call: wpdb::*
  - row: none
    call: esc_* sanitize_* absint

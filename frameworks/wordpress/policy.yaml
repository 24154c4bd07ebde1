name: wordpress
language: php
policy:
  readers: wp_get_current_user get_current_user_id
  aborts: wp_die wp_send_json_error
  failures: WP_Error

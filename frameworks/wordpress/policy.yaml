name: wordpress
language: php
policy:
  caller: wp_get_current_user get_current_user_id
  aborts: wp_die wp_send_json_error
  refusals: WP_Error

# Actions and filters share one table of hooks.
name: wordpress
language: php
rules:
  - call: do_action do_action_ref_array do_action_deprecated apply_filters apply_filters_ref_array apply_filters_deprecated
    do: publish
    with: {key: 0|.hook_name}
  - call: add_action add_filter
    do: subscribe
    with: {key: 0|.hook_name, target: 1|.callback, reason: registered for this WordPress hook}
  - {call: wp_schedule_event as_schedule_recurring_action as_schedule_cron_action, do: publish, with: {key: 2|.hook, reason: &cron run by WordPress's scheduler}}
  - {call: wp_schedule_single_event as_schedule_single_action, do: publish, with: {key: 1|.hook, reason: *cron}}
  - {call: as_enqueue_async_action, do: publish, with: {key: 0|.hook, reason: *cron}}
  - {call: add_shortcode, do: enter, with: {as: shortcode, target: 1|.callback, reason: run for a shortcode in a post's text}}
  - {call: register_activation_hook register_deactivation_hook register_uninstall_hook, do: enter, with: {as: hook, target: 1|.callback}}
names:
  globals: {$wpdb: wpdb}
  callbacks:
    add_action: 1
    add_filter: 1
    add_shortcode: 1
    register_activation_hook: 1
    register_deactivation_hook: 1
    register_uninstall_hook: 1
    add_meta_box: 2
    add_settings_section: 2
    add_settings_field: 2
    wp_add_dashboard_widget: 2
    add_menu_page: 4
    add_options_page: 4
    add_management_page: 4
    add_theme_page: 4
    add_submenu_page: 5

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

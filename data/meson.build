install_man('coheriq.1')
install_data('coheriq.bash', rename: 'coheriq', install_dir: get_option('datadir') / 'bash-completion' / 'completions')

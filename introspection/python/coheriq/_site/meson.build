package_copies += fs.copyfile('sitecustomize.py')
install_data('sitecustomize.py', install_dir: python_install_dirs['coheriq/_site'], install_tag: 'python-runtime')

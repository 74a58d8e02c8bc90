translations = []
if find_program('msgfmt', required: false).found()
  translations = import('i18n').gettext('coheriq-1', preset: 'glib')[0]
  runtime_targets += translations
endif

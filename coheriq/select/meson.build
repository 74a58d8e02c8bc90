select_headers = []

select_sources = files('coheriq-auto.c')

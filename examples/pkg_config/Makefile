# PKG_CONFIG_PATH=<the folder that ./dev package wrote>/lib/pkgconfig make
all: app app_shared

app: ../merge_embeddings.c
	$(CC) -std=c99 -O2 -static $< $$(pkg-config --cflags --libs --static strew) -o $@

app_shared: ../merge_embeddings.c
	$(CC) -std=c99 -O2 $< $$(pkg-config --cflags --libs strew) -Wl,-rpath,$$(pkg-config --variable=libdir strew) -o $@

# Installation and packages. docs/install.md describes them.

PREFIX ?= /usr/local
INSTALLED := bin/artflame share/man/man1/artflame.1 lib/systemd/system/artflame.service \
	share/doc/artflame
SOURCE_TREE := Makefile $(wildcard *.md) parser server static templates tests docker docs .ci \
	.clang-format .clang-tidy .dockerignore .gitignore
DEB_ROOT = $(abspath $(BUILD))/deb/root

.PHONY: install uninstall deb dist

install: $(BUILD)/artflame $(BUILD)/artflame.1 ## Install under PREFIX (/usr/local), inside DESTDIR
	install -D -m 755 $(BUILD)/artflame "$(DESTDIR)$(PREFIX)/bin/artflame"
	install -D -m 644 $(BUILD)/artflame.1 "$(DESTDIR)$(PREFIX)/share/man/man1/artflame.1"
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/share/doc/artflame" docs/*.md docs/*.html docs/*.png
	sed 's|@PREFIX@|$(PREFIX)|' server/packaging/artflame.service > $(BUILD)/artflame.service
	install -D -m 644 -t "$(DESTDIR)$(PREFIX)/lib/systemd/system" $(BUILD)/artflame.service

uninstall: ## Remove what install put there; stored traces stay
	rm -rf $(INSTALLED:%="$(DESTDIR)$(PREFIX)/%")

deb: ## Build a Debian package in build/
	@.ci/install-packages build deb
	@rm -rf "$(DEB_ROOT)"
	@$(MAKE) $(PARALLEL) --silent install PREFIX=/usr DESTDIR="$(DEB_ROOT)"
	@server/packaging/build-deb $(VERSION) "$(DEB_ROOT)" $(BUILD)

dist: ## Pack the sources as build/artflame-VERSION.tar.gz
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/artflame-$(VERSION).tar.gz --exclude node_modules \
		--sort=name --owner=0 --group=0 --transform 's|^|artflame-$(VERSION)/|S' $(SOURCE_TREE)

$(BUILD)/artflame.1: server/packaging/write-man-page server/packaging/artflame.1.in $(BUILD)/artflame
	@echo "  write   $@"
	@$< $(BUILD)/artflame $(VERSION) > $@

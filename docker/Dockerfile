# From the repository's root: docker build -f docker/Dockerfile -t tsugiki .
FROM python:3.11-slim AS build
# "[stanza]" adds the Stanza analyzer, and TORCH_INDEX says where its PyTorch comes from.
ARG EXTRAS=""
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
RUN python -m venv /opt/tsugiki
RUN case "$EXTRAS" in *stanza*) /opt/tsugiki/bin/pip install --no-cache-dir --index-url "$TORCH_INDEX" torch;; esac
COPY pyproject.toml README.md LICENSE /src/
COPY app /src/app
COPY models /src/models
RUN /opt/tsugiki/bin/pip install --no-cache-dir "/src$EXTRAS"

FROM python:3.11-slim
COPY --from=build /opt/tsugiki /opt/tsugiki
COPY LICENSE /usr/share/doc/tsugiki/LICENSE
RUN useradd --uid 10001 --create-home tsugiki && install --directory --owner tsugiki /models /var/cache/tsugiki \
    && install --directory --owner tsugiki --mode 700 /data
USER 10001
ENV PATH=/opt/tsugiki/bin:$PATH TSUGIKI_CACHE_DIR=/var/cache/tsugiki
# Numba keys its cache on the processor. A fixed, common one lets the kernels of the build run anywhere.
ENV NUMBA_CPU_NAME=generic NUMBA_CPU_FEATURES=""
RUN python -c "from tsugiki import Translator; Translator().warm_up()"
# Memories and glossaries, unless the address is changed. The volume keeps them when the container is replaced.
ENV TSUGIKI_DATABASE_URL=sqlite:////data/tsugiki.db
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/ready', timeout=4)"]
ENTRYPOINT ["tsugiki"]
# This needs TSUGIKI_API_KEYS, or TSUGIKI_NO_AUTH=true with the port published on loopback alone.
CMD ["serve", "--host", "0.0.0.0", "--port", "8000", "--models", "/models"]

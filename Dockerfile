FROM python:3.11-slim AS build
COPY . /source
# pip stays behind, and so do the libraries' own tests and Django's translations, which are off.
RUN python -m venv /opt/installer && python -m venv --without-pip /opt/spades \
    && /opt/installer/bin/pip --python /opt/spades install --no-cache-dir \
        -c /source/constraints.txt '/source[sentry]' \
    && cd /opt/spades/lib/python3.11/site-packages \
    && find numba numpy -type d -name tests -prune -exec rm -r {} + \
    && find django rest_framework -name '*.[mp]o' -delete

FROM python:3.11-slim
COPY --from=build /opt/spades /opt/spades
RUN useradd --uid 10001 --create-home spades && install -d -o spades -m 700 /data
USER 10001
WORKDIR /home/spades
# The expert is compiled for any CPU. Leave this empty for the building machine's, which is faster.
ARG CPU=generic
ENV PATH=/opt/spades/bin:$PATH \
    SPADES_DATA_DIR=/data \
    NUMBA_CACHE_DIR=/home/spades/.cache/numba \
    NUMBA_CPU_NAME=$CPU
# Compile the expert now, or every new container would begin with casual standing in for it.
RUN python -c "from games.bots import levels; levels.warm_up()"
VOLUME /data
EXPOSE 8000
CMD ["spades-api", "serve", "--host", "0.0.0.0"]

"""Solves CSV files of queries on Spark: spark-submit spark_job.py QUERIES OUTPUT [WORD_LIST]"""

import sys

import word_ladder.spark
from pyspark.sql import SparkSession

queries, output, *word_list = sys.argv[1:]
with SparkSession.builder.appName("word-ladder").getOrCreate() as spark:
    # Only the driver reads the list, so it need not be on the executors.
    words = word_ladder.Dictionary(*word_list)
    word_ladder.spark.solve(spark.read.csv(queries, header=True), words).write.parquet(output)

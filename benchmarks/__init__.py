"""Measurements that repeat the figures in docs/performance.md. Run: python -m benchmarks"""
